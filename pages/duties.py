from relkg.ui import register, shell

with shell.page() as store:
    register.show(store)
