viewshed_add_subfolders()
