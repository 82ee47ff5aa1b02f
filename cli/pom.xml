<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.civilizer</groupId>
    <artifactId>civilizer-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>civilizer-cli</artifactId>
  <description>The commands, the console and the demo.</description>

  <dependencies>
    <dependency>
      <groupId>io.civilizer</groupId>
      <artifactId>civilizer-jdbc-driver</artifactId>
    </dependency>
    <dependency>
      <groupId>io.civilizer</groupId>
      <artifactId>civilizer-server</artifactId>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
    <dependency>
      <groupId>io.modelcontextprotocol.sdk</groupId>
      <artifactId>mcp-core</artifactId>
    </dependency>
    <dependency>
      <groupId>io.modelcontextprotocol.sdk</groupId>
      <artifactId>mcp-json-jackson2</artifactId>
    </dependency>
    <dependency>
      <groupId>sqlline</groupId>
      <artifactId>sqlline</artifactId>
    </dependency>
    <dependency>
      <groupId>org.jgrapht</groupId>
      <artifactId>jgrapht-io</artifactId>
      <exclusions>
        <exclusion>
          <!-- Only its importers use the parser. -->
          <groupId>org.antlr</groupId>
          <artifactId>antlr4-runtime</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>io.civilizer</groupId>
      <artifactId>civilizer-workbench</artifactId>
    </dependency>
    <dependency>
      <groupId>io.civilizer</groupId>
      <artifactId>civilizer-runtime</artifactId>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.civilizer</groupId>
      <artifactId>civilizer-jdbc-driver</artifactId>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.microsoft.playwright</groupId>
      <artifactId>playwright</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <finalName>civilizer-cli</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <archive>
            <manifest>
              <mainClass>io.civilizer.cli.Main</mainClass>
              <addClasspath>true</addClasspath>
              <classpathPrefix>lib/</classpathPrefix>
            </manifest>
            <manifestEntries>
              <Enable-Native-Access>ALL-UNNAMED</Enable-Native-Access>
            </manifestEntries>
          </archive>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>test-jar</goal>
            </goals>
            <configuration>
              <skip>false</skip>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>copy-dependencies</goal>
            </goals>
            <configuration>
              <includeScope>runtime</includeScope>
              <excludeArtifactIds>duckdb_jdbc,commons-compiler</excludeArtifactIds>
              <outputDirectory>${project.build.directory}/lib</outputDirectory>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-antrun-plugin</artifactId>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <target>
                <!-- The drivers would unpack their native code at every start. DuckDB's looks beside
                     its jar if the jar has none, and bin/civilizer tells SQLite's where to look. -->
                <basename property="duckdb.jar" file="${org.duckdb:duckdb_jdbc:jar}"/>
                <delete>
                  <fileset dir="${project.build.directory}/lib" includes="*duckdb_j* commons-compiler-* sqlite/**"/>
                </delete>
                <zip destfile="${project.build.directory}/lib/${duckdb.jar}">
                  <zipfileset src="${org.duckdb:duckdb_jdbc:jar}" excludes="libduckdb_java*"/>
                </zip>
                <unzip src="${org.duckdb:duckdb_jdbc:jar}" dest="${project.build.directory}/lib">
                  <patternset includes="libduckdb_java*"/>
                </unzip>
                <unzip src="${org.xerial:sqlite-jdbc:jar}" dest="${project.build.directory}/lib/sqlite">
                  <patternset includes="**/Linux/x86_64/* **/Linux/aarch64/* **/Mac/aarch64/*"/>
                  <cutdirsmapper dirs="3"/>
                </unzip>
                <!-- Calcite loads two of these classes, and a class archive takes none that is signed. -->
                <basename property="compiler.jar" file="${org.codehaus.janino:commons-compiler:jar}"/>
                <zip destfile="${project.build.directory}/lib/${compiler.jar}">
                  <zipfileset src="${org.codehaus.janino:commons-compiler:jar}" excludes="META-INF/*.SF META-INF/*.DSA META-INF/*.RSA"/>
                </zip>
                <!-- ./civilizer builds again if a source is newer than this file. -->
                <touch file="${project.build.directory}/built"/>
              </target>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
