folder: Guest information
language: Spanish
