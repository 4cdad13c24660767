from relkg.ui.shell import navigate

navigate()
