// The document arrives as JSON, and Typst never reads a string as markup: users' text stays text.
#let book = json(bytes(sys.inputs.content))
#let (blue, grey, pale, rust) = (rgb("#0072b2"), rgb("#4d5964"), rgb("#f3f6f8"), rgb("#b34700"))

#set document(title: book.title, author: "simcore", date: none)
#set text(font: "DejaVu Sans", size: 9pt, fill: rgb("#14202b"))
#set par(leading: 0.62em, spacing: 1.05em)
#set page(paper: "a4", margin: (x: 19mm, y: 20mm), footer: context text(7.5pt, grey)[
  #book.title #h(1fr) #counter(page).display()
])
#show heading.where(level: 1): it => block(
  width: 100%, above: 2.6em, below: 1.1em, inset: (bottom: 6pt), stroke: (bottom: 1.5pt + blue), sticky: true, text(15pt, it.body),
)
#show heading.where(level: 2): set text(11pt)
#show heading.where(level: 2): set block(above: 1.9em, below: 0.9em)
#show outline.entry.where(level: 1): set block(above: 1.1em)
#show outline.entry.where(level: 1): strong
#show regex("[^\s\u{200b}]{" + str(book.long_word) + ",}"): it => it.text.replace(regex("[+,]"), found => found.text + sym.zws)
#show raw: set text(6.5pt)
#show raw: set par(leading: 0.44em)

#let barred(color, body, ..more) = block(
  width: 100%, inset: (x: 8pt, y: 5pt), stroke: (left: 2.5pt + color), breakable: false, ..more, body,
)

// Text with links arrives as a list of words, each with the anchor that it leads to, or none.
#let linked(text) = if type(text) == str { text } else {
  for (words, anchor, _) in text { if anchor == "" { words } else { link(label(anchor), std.text(blue, words)) } }
}
#let anchored(anchor) = [#metadata(none)#label(anchor)]

// A table shrinks until its unbreakable words fit across the page. The room that is left goes to the columns that wrap most.
#let fitted(it) = layout(room => {
  let size = if it.aside { 7pt } else { 8pt }
  let gap = if it.header.len() > 10 { 0.45 } else { 0.8 }
  let least = it.widest.map(word => measure(text(size, weight: "bold", word)).width + 2 * gap * size)
  let spare = room.width - least.sum()
  let size = size * calc.min(1, room.width / least.sum())
  set text(size)
  let drawn(columns) = table(
    columns: columns,
    inset: (x: gap * size, y: 0.42 * size),
    align: (x, y) => (if x in it.numeric { right } else { left }) + (if y == 0 { bottom } else { top }),
    stroke: (x, y) => (bottom: if y == 0 { 0.8pt + grey } else { 0.4pt + rgb("#d5dce2") }),
    table.header(..it.header.map(strong)),
    ..for (at, row) in it.rows.enumerate() {
      ({ if at < it.anchors.len() { anchored(it.anchors.at(at)) }; linked(row.first()) }, ..row.slice(1).map(linked))
    },
  )
  let wraps = spare > 0pt and it.wrapped.sum() > 0 and measure(drawn(it.header.len())).width > room.width
  let drawn = drawn(if wraps { least.zip(it.wrapped).map(((own, share)) => own + spare * share / it.wrapped.sum()) } else { it.header.len() })
  block(breakable: measure(drawn, width: room.width).height > 8cm, drawn)
})

#let shown(it) = if it.kind == "heading" {
  if book.long and it.depth == 0 and it.text != "" { pagebreak(weak: true) }
  if it.text == "" { anchored(it.anchor) } else [#heading(level: it.depth + 1, it.text)#label(it.anchor)]
} else if it.kind == "lead" {
  barred(blue, fill: rgb("#eef6fb"), sticky: it.sticky, { if "anchor" in it { anchored(it.anchor) }; linked(it.text) })
} else if it.kind == "verdict" {
  let tone = if it.holds == none { grey } else if it.holds { rgb("#00664b") } else { rust }
  barred(tone, inset: (x: 8pt, y: 2pt), sticky: it.sticky)[#text(tone, weight: "bold", it.word + ":") #linked(it.text) #text(
    if it.is_firm == false { rust } else { grey }, linked(it.readings),
  )]
} else if it.kind == "subtitle" {
  heading(outlined: false, it.text)
} else if it.kind == "change" {
  let number = circle(radius: 8pt, fill: blue, inset: 0pt, align(center + horizon, text(white, weight: "bold", str(it.number))))
  block(above: 1.7em, below: 0.8em, sticky: true, grid(
    columns: 2, gutter: 7pt, align: horizon, number, link(label(it.anchor), text(11pt, weight: "bold", it.text)),
  ))
} else if it.kind == "card" {
  block(width: 100%, inset: 7pt, radius: 4pt, stroke: 0.5pt + rgb("#c5ced6"), breakable: false, spacing: 0.7em, {
    strong(it.title)
    set text(8pt)
    grid(columns: (22mm, 1fr), row-gutter: 0.6em, ..for (title, words) in it.rows { (text(grey, title), words) })
  })
} else if it.kind == "rule change" {
  set text(8.5pt)
  block(sticky: it.sticky, table(
    columns: (1fr, 1fr, 1fr),
    inset: (x: 6pt, y: 4pt),
    fill: (x, y) => (none, pale, rgb("#e6f4ee")).at(x),
    stroke: (x, y) => if y > 0 { (top: 0.4pt + rgb("#d5dce2")) },
    table.header(..it.header.map(word => text(7pt, grey, weight: "bold", word))),
    ..it.rows.flatten(),
  ))
} else if it.kind == "note" {
  block(above: 0.8em, below: 0.8em, sticky: it.sticky, text(7.5pt, grey, { if it.fold != "" { strong(it.fold + ". ") }; linked(it.text) }))
} else if it.kind in ("command", "transcript") {
  block(width: 100%, fill: pale, inset: 6pt, radius: 2pt, raw(it.text, block: true))
} else if it.kind == "chart" {
  let picture = image(bytes(it.svg), format: "svg", alt: it.title, width: calc.min(it.inches * 1.7cm, 17cm, 16cm * it.aspect))
  block(width: 100%, sticky: it.sticky, align(center, picture))
} else if it.kind == "table" {
  if it.title != "" { block(above: 1.4em, below: 0.6em, sticky: true, text(8.5pt, weight: "bold", it.title)) }
  fitted(it)
} else {
  block(sticky: it.sticky, linked(it.text))
}

#block(below: 1.6em, text(22pt, weight: "bold", book.title))
// A table of verdicts starts a page rather than leave a row or two at the foot of one.
#for it in book.front { if it.kind == "table" and it.rows.len() <= 20 { block(breakable: false, shown(it)) } else { shown(it) } }
#let contents = outline(title: none, indent: if book.flat { 0em } else { 0.8em })
#if book.long {
  pagebreak(weak: true)
  heading(outlined: false)[Contents]
  columns(2, gutter: 9mm, text(8.5pt, contents))
  pagebreak(weak: true)
} else {
  block(above: 1.6em, contents)
}
#for it in book.body { shown(it) }
#block(above: 2em, text(7.5pt, grey, book.credit))
