// Typst, not Jinja2: the letters arrive as data, each with its student, subject, language and parts.
#let letters = json(bytes(sys.inputs.letters))
#let blue = rgb("#1f4e79")
#set document(title: letters.at(0, default: (subject: "Letters")).subject)
#set text(font: ("Libertinus Serif", "Noto Serif CJK SC", "Songti SC", "SimSun"), size: 10.5pt, lang: sys.inputs.language)
#set par(leading: 0.62em, spacing: 1em)
#show heading: set text(size: 11.5pt, fill: blue)
#show heading: set block(above: 1.3em, below: 0.7em)
#show link: set text(fill: blue)

// Made once, since making a pattern takes longer than setting a line.
#let address = regex("https?://[!-;=?-~]*[A-Za-z0-9/=#_)-]|[A-Za-z0-9_.+-]+@[A-Za-z0-9_-]+(?:\\.[A-Za-z0-9_-]+)+")

// Addresses become links. Only text is made from the match, so none of it is ever markup.
#let linked(line) = {
  let done = 0
  for found in line.matches(address) {
    let shown = found.text
    // A last bracket that the address did not open is the sentence's.
    while shown.ends-with(")") and shown.matches(")").len() > shown.matches("(").len() {
      let shorter = shown.slice(0, -1).find(address)
      shown = if shorter == none { shown.slice(0, -1) } else { shorter }
    }
    let target = if "://" in shown { shown } else { "mailto:" + shown }
    [#line.slice(done, found.start)#link(target, shown)]
    done = found.start + shown.len()
  }
  [#line.slice(done)]
}

#let set-part(part) = {
  let lines = part.lines.map(linked).join(linebreak())
  if part.kind == "heading" {
    heading(bookmarked: false, lines)
  } else if part.kind == "steps" {
    enum(spacing: 0.8em, ..part.lines.map(linked))
  } else if part.kind == "paths" {
    for (line, lead) in part.lines.zip(part.leads) {
      block(stroke: (left: 2pt + blue), fill: rgb("#f3f6fa"), inset: 7pt, spacing: 0.6em, width: 100%,
        strong(lead) + linked(line.slice(lead.len())))
    }
  } else if part.kind == "date" {
    par(text(fill: rgb("#4a5565"), lines))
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
  page(paper: sys.inputs.paper, margin: (x: 2.3cm, y: 2cm), footer: align(right, text(size: 8pt, fill: gray, letter.student)), {
    set text(lang: letter.language)
    for part in letter.parts { set-part(part) }
  })
}
