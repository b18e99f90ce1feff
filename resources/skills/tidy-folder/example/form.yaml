folder: Downloads
