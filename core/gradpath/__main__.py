from gradpath.cli import main

main()
