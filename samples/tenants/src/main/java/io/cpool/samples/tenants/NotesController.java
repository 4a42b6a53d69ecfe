package io.cpool.samples.tenants;

import jakarta.persistence.EntityManager;
import java.util.List;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** Knows nothing of tenants. */
@RestController
class NotesController {
    private final EntityManager entities;
    private final JdbcTemplate jdbc;

    NotesController(EntityManager entities, JdbcTemplate jdbc) {
        this.entities = entities;
        this.jdbc = jdbc;
    }

    /** Writes with JPA, and reads with JdbcTemplate in the same transaction. */
    @PostMapping("/notes")
    @Transactional
    List<String> add(@RequestParam("text") String text) {
        entities.persist(new Note(text));
        entities.flush();
        return jdbc.query("SELECT text FROM note ORDER BY id", (row, number) -> row.getString(1));
    }

    @GetMapping("/notes")
    @Transactional(readOnly = true)
    List<String> list() {
        return entities.createQuery("SELECT n.text FROM Note n ORDER BY n.id", String.class)
                .getResultList();
    }
}
