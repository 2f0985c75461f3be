from manille.cli.main import main

main()
