folder: Shared drive
