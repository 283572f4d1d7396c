"""Takes the place of the usual hook for uniseg, which would pack 10 MB of its manual."""

from PyInstaller.utils.hooks import collect_data_files

datas = collect_data_files("uniseg", excludes=["docs"])
