"""Several systems over several seeds, and the tables that say how they differ."""
