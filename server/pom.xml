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

  <artifactId>civilizer-server</artifactId>
  <description>The logins, sessions and limits of a server, and the protocols that it speaks.</description>

  <dependencies>
    <dependency>
      <groupId>io.civilizer</groupId>
      <artifactId>civilizer-runtime</artifactId>
    </dependency>
    <dependency>
      <groupId>io.civilizer</groupId>
      <artifactId>civilizer-jdbc-driver</artifactId>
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
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <!-- Later modules use these tests' fixtures, and need the jar even where tests are skipped. -->
        <artifactId>maven-jar-plugin</artifactId>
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
    </plugins>
  </build>
</project>
