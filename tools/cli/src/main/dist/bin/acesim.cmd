@echo off
rem Runs acesim from an unpacked archive. ACESIM_JAVA_OPTS adds JVM options, such as -Xmx8g.
setlocal
set "JAVA=java"
if defined JAVA_HOME set "JAVA=%JAVA_HOME%\bin\java"
rem Java refuses two collectors, so ours yields to the user's, and to a file of options that may name one.
set "COLLECTOR=-XX:+UseSerialGC"
set 2>nul | findstr /b /i "JAVA_TOOL_OPTIONS= JDK_JAVA_OPTIONS= _JAVA_OPTIONS= ACESIM_JAVA_OPTS=" | findstr "UseSerialGC UseParallelGC UseG1GC UseZGC UseShenandoahGC UseEpsilonGC AggressiveHeap XX:Flags= VMOptionsFile= @" >nul && set "COLLECTOR="
"%JAVA%" %COLLECTOR% -Dsun.misc.unsafe.memory.access=allow %ACESIM_JAVA_OPTS% -jar "%~dp0..\acesim-cli.jar" %*
exit /b %ERRORLEVEL%
