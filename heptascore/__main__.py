from heptascore.cli.main import main

main()
