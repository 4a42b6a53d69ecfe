package io.cpool.samples.quickstart;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.InstanceOfAssertFactories.MAP;

import io.cpool.ConnectionPool;
import jakarta.mail.Transport;
import java.util.Map;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.context.SpringBootTest.WebEnvironment;
import org.springframework.boot.test.web.server.LocalServerPort;

@SpringBootTest(
        webEnvironment = WebEnvironment.RANDOM_PORT,
        properties = {
            "management.endpoint.cpool.access=unrestricted",
            "cpool.pools.notes.jdbc.url=jdbc:h2:mem:steered",
            "spring.jmx.enabled=true",
            "management.endpoints.jmx.exposure.include=cpool"
        })
class SteeringTest {
    @Autowired
    ConnectionPool<Transport> smtp;

    Http http;

    @BeforeEach
    void connect(@LocalServerPort int port) {
        http = new Http(port);
    }

    @Test
    void resizeChangesOnlyWhatItNames() throws Exception {
        var before = smtp.policy();

        var response = http.post("/actuator/cpool/smtp", "{\"maximumPoolSize\": 7}");

        assertThat(response.body()).contains("\"maximumPoolSize\":7");
        assertThat(smtp.policy())
                .isEqualTo(before.toBuilder().maximumPoolSize(7).build());
    }

    @Test
    void sizingIsSetAndShownOverHttpAndJmx(@Autowired MBeanServer jmx) throws Exception {
        var endpoint = new ObjectName("org.springframework.boot:type=Endpoint,name=Cpool");

        assertThat(http.post("/actuator/cpool/notes", "{\"sizing\": \"adaptive\"}")
                        .statusCode())
                .isEqualTo(200);
        var shown = (Map<?, ?>) jmx.invoke(endpoint, "pool", new Object[] {"notes"}, null);
        assertThat(shown.get("policy")).asInstanceOf(MAP).containsEntry("sizing", "ADAPTIVE");
        assertThat(shown.get("stats"))
                .asInstanceOf(MAP)
                .containsEntry("limit", 10)
                .containsEntry("limitReason", "POLICY");

        jmx.invoke(endpoint, "reconfigure", new Object[] {"notes", null, null, null, "fixed"}, null);
        assertThat(http.json("/actuator/cpool/notes").at("/policy/sizing").asString())
                .isEqualTo("FIXED");
    }

    @Test
    void rotateReplacesTheConnections() throws Exception {
        Transport before = smtp.call(transport -> transport);

        assertThat(http.post("/actuator/cpool/smtp/rotate").statusCode()).isEqualTo(200);

        Transport after = smtp.call(transport -> transport);
        assertThat(after).isNotSameAs(before);
    }

    @Test
    void badRequestsChangeNothing() throws Exception {
        var before = smtp.policy();

        for (String body : new String[] {
            "{\"maximumPoolSize\": 0}", "{\"minimumIdle\": 99}", "{\"maximumPoolSize\": \"many\"}", "{\"size\": 3}"
        }) {
            assertThat(http.post("/actuator/cpool/smtp", body).statusCode())
                    .as(body)
                    .isEqualTo(400);
        }
        assertThat(http.post("/actuator/cpool/SMTP", "{\"maximumPoolSize\": 0}").body())
                .contains("maximumPoolSize is 0, but must be from 1 to 65536");
        assertThat(http.post("/actuator/cpool/smtp/empty").statusCode()).isEqualTo(400);
        assertThat(http.post("/actuator/cpool/missing/rotate").statusCode()).isEqualTo(400);
        assertThat(smtp.policy()).isEqualTo(before);
    }
}
