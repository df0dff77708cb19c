<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.acesim</groupId>
    <artifactId>acesim-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>acesim-validation</artifactId>
  <description>Predicts reference tables and scores the predictions.</description>

  <dependencies>
    <dependency>
      <groupId>io.acesim</groupId>
      <artifactId>acesim-simulator</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.ejml</groupId>
      <artifactId>ejml-ddense</artifactId>
      <version>0.46.1</version>
    </dependency>
  </dependencies>
</project>
