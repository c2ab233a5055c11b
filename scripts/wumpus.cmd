@echo off
rem Run the `wumpus` command from this checkout, on Windows. The first call sets up .venv.
rem This script uses no labels, because cmd can miss a label in a file whose lines end in LF.
setlocal
for %%I in ("%~dp0..") do set "root=%%~fI"
set "venv=%root%\.venv"
set "python=%venv%\Scripts\python.exe"
set "make_venv=import sys, venv; sys.version_info < (3, 11) or venv.create(sys.argv[1], with_pip=True)"
set "compare=import filecmp, sys; sys.exit(not filecmp.cmp(*sys.argv[1:], shallow=False))"

if not exist "%python%" py -3 -c "%make_venv%" "%venv%" >nul 2>&1
if not exist "%python%" python -c "%make_venv%" "%venv%" >nul 2>&1
if not exist "%python%" (
    echo wumpus needs Python 3.11 or later, and permission to write in its own folder. 1>&2
    echo Install Python with: winget install Python.Python.3.13 1>&2
    exit /b 2
)

"%python%" -I -S -c "%compare%" "%root%\pyproject.toml" "%venv%\has-package" >nul 2>&1
if errorlevel 1 (
    echo Setting up "%venv%". This happens once. 1>&2
    "%python%" -m pip install --quiet --disable-pip-version-check --editable "%root%" 1>&2
    if errorlevel 1 (
        echo pip could not install the package. See pip's message above. 1>&2
        exit /b 2
    )
    copy /b /y "%root%\pyproject.toml" "%venv%\has-package" >nul
)

set "WUMPUS_CALLED_AS=%~0"
"%python%" -P -m wumpus %*
exit /b %errorlevel%
