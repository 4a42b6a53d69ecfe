<?xml version="1.0" encoding="UTF-8"?>
<!-- An application as a user would write it. consumer-smoke fills in the two versions and the folder. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.springframework.boot</groupId>
    <artifactId>spring-boot-starter-parent</artifactId>
    <version>@boot@</version>
    <relativePath/>
  </parent>

  <groupId>example</groupId>
  <artifactId>consumer</artifactId>
  <version>1</version>

  <repositories>
    <repository>
      <id>folder</id>
      <url>file:@folder@</url>
    </repository>
  </repositories>

  <dependencies>
    <dependency>
      <groupId>io.cpool</groupId>
      <artifactId>cpool-spring-boot-starter</artifactId>
      <version>@cpool@</version>
    </dependency>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-starter-webmvc</artifactId>
    </dependency>
    <dependency>
      <groupId>com.h2database</groupId>
      <artifactId>h2</artifactId>
      <scope>runtime</scope>
    </dependency>
  </dependencies>

  <build>
    <finalName>consumer</finalName>
    <plugins>
      <plugin>
        <groupId>org.springframework.boot</groupId>
        <artifactId>spring-boot-maven-plugin</artifactId>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>without-actuator</id>
      <dependencies>
        <dependency>
          <groupId>io.cpool</groupId>
          <artifactId>cpool-spring-boot-starter</artifactId>
          <version>@cpool@</version>
          <exclusions>
            <exclusion>
              <groupId>org.springframework.boot</groupId>
              <artifactId>spring-boot-starter-actuator</artifactId>
            </exclusion>
          </exclusions>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
