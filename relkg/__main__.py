if __name__ == "__main__":
    from relkg.cli import main

    main()
