// Typst, not Jinja2: the letters arrive as data, each with its student, subject and parts.
#let letters = json(bytes(sys.inputs.letters))
#let blue = rgb("#1f4e79")
#set document(title: letters.at(0, default: (subject: "Letters")).subject)
#set text(font: ("Libertinus Serif", "Noto Serif CJK SC", "Songti SC", "SimSun"), size: 11pt, lang: sys.inputs.language)
#set par(leading: 0.7em, spacing: 1.1em)
#show heading: set text(size: 11.5pt, fill: blue)

#let set-part(part) = {
  let lines = part.lines.join(linebreak())
  if part.kind == "heading" {
    heading(bookmarked: false, lines)
  } else if part.kind == "steps" {
    enum(spacing: 0.9em, ..part.lines.map(line => [#line]))
  } else if part.kind == "stamp" {
    block(stroke: rgb("#9a3412"), inset: 8pt, width: 100%, text(fill: rgb("#9a3412"), strong(lines)))
  } else if part.kind == "letterhead" {
    block(stroke: (bottom: blue), inset: (bottom: 10pt), below: 2em, width: 100%, {
      text(size: 14pt, fill: blue, strong(part.lines.first()))
      for line in part.lines.slice(1) { linebreak() + line }
    })
  } else {
    par(lines)
  }
}

// The id at the foot tells whose letter a page is, where names repeat or there are none.
#for letter in letters {
  page(paper: "a4", margin: 2.4cm, footer: align(right, text(size: 8pt, fill: gray, letter.student)), {
    for part in letter.parts { set-part(part) }
  })
}
