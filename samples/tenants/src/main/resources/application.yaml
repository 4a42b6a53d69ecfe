cpool:
  pools:
    tenants:                  # the pool of the bean "tenants"
      maximum-pool-size: 2    # for each tenant
      maximum-total: 3        # fewer than the tenants, to show that they share

directory:
  urls:
    acme: jdbc:h2:mem:acme
    globex: jdbc:h2:mem:globex
    hooli: jdbc:h2:mem:hooli
    initech: jdbc:h2:mem:initech
    umbrella: jdbc:h2:mem:umbrella

spring:                       # start-up has no tenant, so nothing may ask for a connection
  sql.init.mode: never
  jpa:
    open-in-view: false
    hibernate.ddl-auto: none
    properties:
      hibernate.boot.allow_jdbc_metadata_access: false
      jakarta.persistence.database-product-name: H2
      hibernate.cache.use_second_level_cache: false   # its keys do not hold the tenant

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
