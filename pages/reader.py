from relkg.ui import shell
from relkg.ui.reader import page

with shell.page() as store:
    page.show(store)
