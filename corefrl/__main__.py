from corefrl.cli import main

main()
