// The page arrives as JSON, and Typst never reads a string as markup: users' text stays text.
#let sheet = json(bytes(sys.inputs.content))
#let (blue, grey, faint) = (rgb("#0072b2"), rgb("#4d5964"), rgb("#c5ced6"))

#set document(title: sheet.title, author: "simcore", date: none)
#set text(font: "DejaVu Sans", size: 8.5pt, fill: rgb("#14202b"))
#set par(leading: 0.55em, spacing: 0.8em)
#set page(paper: "a4", margin: 13mm)
// A very long word may break anywhere.
#show regex("[^\s\u{200b}]{28,}"): it => it.text.clusters().join(sym.zws)

#let tabled(it, is-card) = {
  let (count, headed) = (it.header.len(), it.header.any(each => each != ""))
  set text(8pt)
  show table.cell.where(x: 0): set text(weight: if is-card { "bold" } else { "regular" })
  table(
    columns: range(count).map(x => if x == (if is-card { count - 1 } else { 0 }) { 1fr } else { auto }),
    inset: (x, y) => (left: if x == 0 { 0pt } else { 7pt }, right: 0pt, y: 3pt),
    align: (x, y) => (if x in it.numeric { right } else { left }) + (if y == 0 and headed { bottom } else { top }),
    stroke: (x, y) => (bottom: if y == 0 and headed { 0.7pt + grey } else { 0.4pt + rgb("#d5dce2") }),
    ..if headed { (table.header(..it.header.map(strong)),) },
    ..it.rows.flatten(),
  )
}

#let shown(it, is-card) = if it.kind == "lead" and is-card {
  block(strong(it.text))
} else if it.kind == "transcript" {
  block(raw(it.text))
} else if it.kind == "lead" {
  block(width: 100%, inset: (x: 8pt, y: 7pt), fill: rgb("#eef6fb"), stroke: (left: 2.5pt + blue), text(10pt, it.text))
} else if it.kind == "note" {
  block(text(7pt, grey, it.text))
} else if it.kind == "table" {
  tabled(it, is-card)
} else {
  block(it.text)
}

#let panel(it) = grid.cell(..if it.is_card { (inset: 7pt, fill: rgb("#f8fafb"), stroke: 0.6pt + faint) }, {
  if it.title != "" {
    let rule = if it.is_card { (:) } else { (inset: (bottom: 4pt), stroke: (bottom: 1.2pt + blue)) }
    block(width: 100%, below: 0.7em, ..rule, text(10pt, weight: "bold", it.title))
  }
  for each in it.blocks { shown(each, it.is_card) }
})

#let body = {
  block(below: 0.9em, text(16pt, weight: "bold", sheet.title))
  block(text(grey, sheet.about))
  for row in sheet.rows {
    let gap = if row.first().is_card { 7pt } else { 16pt }
    block(above: 12pt, grid(columns: (1fr,) * row.len(), column-gutter: gap, ..row.map(panel)))
  }
  block(above: 12pt, text(6.5pt, grey)[#sheet.small_print.join(" ") #parbreak() #sheet.credit])
}

// Laid out ever wider, and scaled to the page, until it all fits.
#layout(room => {
  let (size, laid) = (1.15, size => block(width: room.width / size, breakable: false, body))
  while measure(laid(size)).height * size > room.height { size *= 0.96 }
  place(top + left, scale(size * 100%, origin: top + left, box(width: room.width / size, height: room.height / size, laid(size))))
})
