"""Results go to standard output, everything else to standard error. Users' text is never read as markup."""

from rich.console import Console

results = Console(markup=False, emoji=False, highlight=False, soft_wrap=True)
notes = Console(markup=False, emoji=False, highlight=False, soft_wrap=True, stderr=True)
