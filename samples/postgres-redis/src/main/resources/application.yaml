spring:
  datasource:
    type: io.cpool.jdbc.CpoolDataSource   # the one line that replaces HikariCP
    url: jdbc:postgresql://127.0.0.1:5432/catalog
    username: catalog
    password: local-only
  jpa:
    open-in-view: false
    hibernate:
      ddl-auto: validate

cpool:
  connection-timeout: 5s
  pools:
    data-source:              # the main DataSource's pool
      maximum-pool-size: 8
      minimum-idle: 2
    redis:                    # a ConnectionPool<Jedis> named "redis"
      redis:
        url: redis://127.0.0.1:6379
        password: local-only
      maximum-pool-size: 4

server:
  address: 127.0.0.1

management:
  endpoint:
    health:
      show-details: always
  endpoints:
    web:
      exposure:
        include: health, metrics, cpool
