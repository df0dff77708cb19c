// Draws the sections that Report.java describes.
(() => {
  "use strict";
  const { element, main, data } = acesim;
  const LEAST_FOR_CONTENTS = 5;
  const HALF_WIDTH_LETTERS = 60;

  const subject = (holder, text) => {
    holder.dataset.subject = text;
    holder.append(element("p", { className: "subject" }, text));
  };
  if (data.subject) subject(main, data.subject);
  const links = data.sections.map(({ heading }, at) => heading && element("a", { href: `#section-${at}` }, heading)).filter(Boolean);
  if (links.length >= LEAST_FOR_CONTENTS) main.append(element("nav", { className: "controls", ariaLabel: "Contents" }, ...links));

  function listingCard({ title, headings, rows, alignment }) {
    const card = acesim.table(headings, rows, alignment);
    card.prepend(element("strong", {}, title));
    const letters = headings.map((heading, at) => rows.reduce((most, row) => Math.max(most, (row[at] ?? "").length), heading.length) + 2);
    card.classList.toggle("wide", letters.reduce((a, b) => a + b, 0) > HALF_WIDTH_LETTERS);
    return card;
  }

  data.sections.forEach((section, at) => {
    const holder = element("section", { id: `section-${at}` });
    main.append(holder);
    if (section.heading) holder.append(element("h2", {}, section.heading));
    if (section.subject) subject(holder, section.subject);
    holder.append(...section.paragraphs.map((text) => element("p", { className: "muted" }, text)), acesim.caveats(section.caveats));
    if (section.figures.length > 0) {
      const grid = element("div", { className: "grid" });
      holder.append(grid);
      section.figures.forEach((figure) => figures.draw(grid, figure));
    }
    if (section.listings.length > 0) holder.append(element("div", { className: "grid listings" }, ...section.listings.map(listingCard)));
  });
})();
