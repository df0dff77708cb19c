<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.acesim</groupId>
    <artifactId>acesim-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>acesim-simulator</artifactId>
  <description>The public API: reads a scenario, runs it and says where the time went.</description>

  <dependencies>
    <dependency>
      <groupId>io.acesim</groupId>
      <artifactId>acesim-memory</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.acesim</groupId>
      <artifactId>acesim-noc</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.acesim</groupId>
      <artifactId>acesim-ace-engine</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.acesim</groupId>
      <artifactId>acesim-workloads</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>com.networknt</groupId>
      <artifactId>json-schema-validator</artifactId>
      <version>1.5.9</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.jctools</groupId>
      <artifactId>jctools-core</artifactId>
      <version>4.0.7</version>
    </dependency>
    <dependency>
      <groupId>it.unimi.dsi</groupId>
      <artifactId>fastutil-core</artifactId>
      <version>8.5.18</version>
    </dependency>
  </dependencies>
</project>
