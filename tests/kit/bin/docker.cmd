@echo off
rem Hides the machine's own docker from vincent's probes.
echo not available in tests 1>&2
exit /b 1
