package io.cpool.samples.tenants;

import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import org.jspecify.annotations.Nullable;

@Entity
class Note {
    /** Not a pooled sequence, whose block of ids would come from one tenant's database and go to all. */
    @Id
    @GeneratedValue(strategy = GenerationType.IDENTITY)
    @Nullable
    Long id;

    String text = "";

    protected Note() {}

    Note(String text) {
        this.text = text;
    }
}
