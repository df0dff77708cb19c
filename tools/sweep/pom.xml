<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.acesim</groupId>
    <artifactId>acesim-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>acesim-sweep</artifactId>
  <description>Runs many scenarios, and finds the best of them.</description>

  <dependencies>
    <dependency>
      <groupId>io.acesim</groupId>
      <artifactId>acesim-simulator</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.acesim</groupId>
      <artifactId>acesim-report</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.acesim</groupId>
      <artifactId>acesim-planner</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
