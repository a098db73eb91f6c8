<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>headgate</groupId>
    <artifactId>headgate-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>cli</artifactId>
  <description>The headgate command and its distribution.</description>

  <dependencies>
    <dependency>
      <groupId>headgate</groupId>
      <artifactId>gateway-core</artifactId>
    </dependency>
    <dependency>
      <groupId>headgate</groupId>
      <artifactId>perf</artifactId>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
    <dependency>
      <groupId>headgate</groupId>
      <artifactId>gateway-loom</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>headgate</groupId>
      <artifactId>gateway-reactive</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>headgate</groupId>
      <artifactId>fleet-redis</artifactId>
      <scope>runtime</scope>
    </dependency>
  </dependencies>
</project>
