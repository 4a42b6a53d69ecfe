package io.cpool.samples.quickstart;

import com.icegreen.greenmail.util.GreenMail;
import com.icegreen.greenmail.util.ServerSetupTest;
import io.cpool.adapter.mail.SmtpConnectionFactory;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;

/** Has two pools: {@code notes} from application.yaml, and {@code smtp} from an adapter bean. */
@SpringBootApplication
public class QuickstartApplication {

    public static void main(String[] args) {
        SpringApplication.run(QuickstartApplication.class, args);
    }

    /** An SMTP server on a free loopback port. It keeps what it receives and sends nothing on. */
    @Bean(destroyMethod = "stop")
    GreenMail mailServer() {
        var server = new GreenMail(ServerSetupTest.SMTP.dynamicPort());
        server.start();
        return server;
    }

    /** This bean is all that it takes to get a {@code ConnectionPool<Transport>}. */
    @Bean
    SmtpConnectionFactory smtp(GreenMail mailServer) {
        return new SmtpConnectionFactory(mailServer.getSmtp().createSession());
    }
}
