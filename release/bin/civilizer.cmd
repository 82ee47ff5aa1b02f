@echo off
rem Runs Civilizer. JAVA_OPTS passes options to Java, and CIVILIZER_CLASSPATH adds jars.
setlocal
set "JAVA=java"
if defined JAVA_HOME set "JAVA=%JAVA_HOME%\bin\java"
set "JARS=%~dp0..\civilizer-cli.jar"
set "NATIVE=%~dp0..\lib"
if defined CIVILIZER_CLASSPATH set "NATIVE=%NATIVE%;%PATH%"
if defined CIVILIZER_CLASSPATH set "JARS=%JARS%;%CIVILIZER_CLASSPATH%"
"%JAVA%" --enable-native-access=ALL-UNNAMED -Dsun.misc.unsafe.memory.access=allow "-Djava.library.path=%NATIVE%" %JAVA_OPTS% -cp "%JARS%" io.civilizer.cli.Main %*
exit /b %ERRORLEVEL%
