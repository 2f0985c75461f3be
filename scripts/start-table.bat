@echo off
rem Double-click this file on Windows to start the table in your browser.
setlocal
title manille
set "PYTHON_COMMAND="
call :try py -3
call :try python
if not defined PYTHON_COMMAND goto no_python
%PYTHON_COMMAND% "%~dp0manille" serve %*
if errorlevel 1 goto failed
exit /b 0

:no_python
echo manille needs Python 3.11 or later. Install it, then double-click this file again.
echo manille a besoin de Python 3.11 ou plus. Installez-le, puis relancez ce fichier.
echo manille heeft Python 3.11 of later nodig. Installeer het, en start dit bestand opnieuw.
echo.
echo     https://www.python.org/downloads/

:failed
echo.
pause
exit /b 1

rem Takes a command for Python if it is the first that runs one new enough. The Store's stand-in for python runs none.
:try
if defined PYTHON_COMMAND exit /b 0
%* -c "import sys; sys.exit(sys.hexversion // 65536 in range(0x30B))" >nul 2>nul
if not errorlevel 1 set "PYTHON_COMMAND=%*"
exit /b 0
