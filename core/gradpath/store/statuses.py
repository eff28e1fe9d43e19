"""The view that gives each letter its status. It holds no data, so each upgrade makes it anew."""

STATUSES = """
    SELECT run, student, name, email, needs_support, fingerprint, status, person, hold, opted_out,
        delivery, repeats, "group", cohort, adviser, language,
        CASE WHEN status IN ('draft', 'approved') AND NOT repeats THEN email END AS recipient
    FROM (SELECT *, CASE
            WHEN rehearsal THEN 'rehearsal'
            WHEN delivery THEN (SELECT state FROM deliveries WHERE id = delivery)
            WHEN opted_out IS NOT NULL THEN 'opted out'
            WHEN hold THEN 'held'
            WHEN expires < date('now', 'localtime') THEN 'out of date'
            WHEN approved = fingerprint THEN 'approved'
            ELSE 'draft' END AS status
        FROM (SELECT s.run, s.student, s.name, s.email, s.needs_support, s.person, l.fingerprint,
            s."group", s.cohort, s.adviser, s.language, l.expires, r.rehearsal, v.approved,
            (SELECT max(held) FROM reviews h WHERE h.person = s.person AND held) AS hold,
            (SELECT scope FROM opt_outs o WHERE o.person = s.person) AS opted_out,
            (SELECT max(id) FROM deliveries d WHERE d.person = s.person AND NOT r.rehearsal
                AND d.mailing = coalesce(r.mailing, '')) AS delivery,
            EXISTS (SELECT 1 FROM deliveries d WHERE d.person = s.person
                AND d.mailing != coalesce(r.mailing, '')
                -- Each academic year owes a finalist a letter anew.
                AND coalesce(d.at >= r.year_began, 1)
                AND (d.fingerprint = l.fingerprint OR d.gist = l.gist)) AS repeats
            FROM students s JOIN runs r ON r.id = s.run
            JOIN letters l ON l.run = s.run AND l.student = s.student
            LEFT JOIN reviews v ON v.study = r.study AND v.person = s.person))"""

APPROVED_AND_UNSENT = """
    SELECT s.person, r.study, s.student, s.run, l.subject, l.parts,
        (SELECT json_group_array(json_object('text', text, 'opening', opening)) FROM findings f
            WHERE f.run = s.run AND f.student = s.student) AS findings,
        coalesce((SELECT content FROM notes n
            WHERE n.run = s.run AND n.student = s.student AND n.name = 'record'), 'null') AS record
    FROM statuses s JOIN letters l USING (run, student) JOIN runs r ON r.id = s.run
    JOIN reviews v ON v.study = r.study AND v.person = s.person AND v.approved = s.fingerprint
    WHERE s.run = ?1 AND s.delivery IS NULL AND s.hold IS NULL AND s.opted_out IS NOT 'all'"""
"""SQL for a run's letters that only their students' pages have, as rows of `superseded`.

One stays there when an opening in it closes, or its student stops letters.
"""

WITHOUT_A_LETTER = """
    SELECT *, coalesce((SELECT state FROM deliveries WHERE id = delivery),
        CASE WHEN opted_out NOTNULL THEN 'opted out' WHEN hold THEN 'held' ELSE 'no letter' END)
        AS status
    FROM (SELECT NULL AS run, p.student, nullif(p.name, '') AS name, nullif(p.email, '') AS email,
        NULL AS fingerprint, p.person, 0 AS repeats, NULL AS recipient,
        coalesce(s.needs_support AND s.run = ?4, 0) AS needs_support,
        s."group", s.cohort, s.adviser, s.language,
        (SELECT max(held) FROM reviews WHERE person = ?1 AND held) AS hold,
        (SELECT scope FROM opt_outs WHERE person = ?1) AS opted_out,
        (SELECT max(id) FROM deliveries WHERE person = ?1 AND mailing = ?3) AS delivery
        FROM people p LEFT JOIN students s INDEXED BY students_by_person ON s.person = p.person
            AND s.run IN (SELECT id FROM runs WHERE study = ?2)
        WHERE p.person = ?1 AND p.study = ?2 ORDER BY p.seen DESC, s.run DESC LIMIT 1)"""
"""SQL for the status of someone with no letter. It takes a person, study, mailing and run."""
