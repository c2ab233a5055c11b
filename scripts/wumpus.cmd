@echo off
rem Run the `wumpus` command from this checkout, on Windows. The first call sets up .venv.
rem It has no labels, which cmd can miss in a file whose lines end in LF.
setlocal
for %%I in ("%~dp0..") do set "root=%%~fI"
set "venv=%root%\.venv"
set "python=%venv%\Scripts\python.exe"
set "is_recent=import sys; sys.exit(sys.version_info < (3, 11))"

if not exist "%python%" py -3 -c "%is_recent%" >nul 2>&1 && py -3 -m venv "%venv%" 1>&2
if not exist "%python%" python -c "%is_recent%" >nul 2>&1 && python -m venv "%venv%" 1>&2
if not exist "%python%" (
    echo This needs Python 3.11 or later. Install it with: winget install Python.Python.3.13 1>&2
    exit /b 2
)

fc /b "%root%\pyproject.toml" "%venv%\has-package" >nul 2>&1
if %errorlevel% neq 0 (
    echo Setting up "%venv%". This happens once. 1>&2
    "%python%" -m pip install --quiet --disable-pip-version-check --editable "%root%" 1>&2 || (
        echo pip could not install the package. Its reason is above. 1>&2
        exit /b 2
    )
    copy /b /y "%root%\pyproject.toml" "%venv%\has-package" >nul
)

set "WUMPUS_CALLED_AS=%~0"
"%python%" -P -m wumpus %*
exit /b %errorlevel%
