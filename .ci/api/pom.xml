<?xml version="1.0" encoding="UTF-8"?>
<!-- api-check runs this on the jars of the previous release and of the checkout. The report goes to target/japicmp. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <groupId>io.cpool</groupId>
  <artifactId>cpool-api-check</artifactId>
  <version>1</version>
  <packaging>pom</packaging>

  <build>
    <plugins>
      <plugin>
        <groupId>com.github.siom79.japicmp</groupId>
        <artifactId>japicmp-maven-plugin</artifactId>
        <version>0.27.0</version>
        <executions>
          <execution>
            <goals>
              <goal>cmp</goal>
            </goals>
          </execution>
        </executions>
        <configuration>
          <parameter>
            <excludes>
              <!-- The intended breaks. Each has its upgrade step in CHANGELOG.md. -->
              <exclude>io.cpool.PoolStats</exclude>
              <exclude>io.cpool.PoolListener#onTimeout()</exclude>
              <exclude>io.cpool.jdbc.CpoolDataSource#useDefaults(io.cpool.PoolPolicy,java.time.Duration)</exclude>
            </excludes>

            <!-- The documented API: these packages, and none below them. -->
            <includeExclusively>true</includeExclusively>
            <includes>
              <include>io.cpool</include>
              <include>io.cpool.jdbc</include>
              <include>io.cpool.adapter.commons</include>
              <include>io.cpool.adapter.jedis</include>
              <include>io.cpool.adapter.mail</include>
              <include>io.cpool.boot.CpoolRegistry</include>
              <include>io.cpool.boot.MeterNames</include>
              <include>io.cpool.boot.PoolMetrics</include>
            </includes>
            <breakBuildOnBinaryIncompatibleModifications>true</breakBuildOnBinaryIncompatibleModifications>
            <breakBuildOnSourceIncompatibleModifications>true</breakBuildOnSourceIncompatibleModifications>
            <ignoreMissingClasses>true</ignoreMissingClasses>
            <onlyModified>true</onlyModified>
            <skipPomModules>false</skipPomModules>
          </parameter>
          <oldVersions>
            <configurationFile><path>${jars}/old-core.jar</path></configurationFile>
            <configurationFile><path>${jars}/old-boot.jar</path></configurationFile>
          </oldVersions>
          <newVersions>
            <configurationFile><path>${jars}/new-core.jar</path></configurationFile>
            <configurationFile><path>${jars}/new-boot.jar</path></configurationFile>
          </newVersions>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
