"""The use cases. `relkg.Workspace` is their public face; the modules here may change."""
