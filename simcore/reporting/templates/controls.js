const plain = (name) =>
  name
    .trim()
    .toLowerCase()
    .replace(/[\s_-]+/g, "-");

// Every view was worked out when the report was built. This only shows the one that is chosen.
function wire(play) {
  const { readings, views, said, remarks } = JSON.parse(play.querySelector("script").textContent);
  const controls = [...play.querySelectorAll("select")];
  const section = play.closest("section");
  const share = play.querySelector(".share");
  const status = play.querySelector("[role=status]");
  const panelOf = (control) =>
    [...play.querySelectorAll("[data-control]")].find((each) => each.dataset.control === control.name);

  function show() {
    const view = controls.reduce((at, control) => at * control.length + control.selectedIndex, 0);
    play.querySelectorAll(".bar").forEach((bar, at) => {
      const [figure, interval, length, low, high] = readings[views[view][at]];
      bar.querySelector("b").textContent = figure;
      bar.querySelector("small").textContent = interval;
      for (const [name, size] of Object.entries({ length, low, high })) bar.style.setProperty(`--${name}`, size);
    });
    for (const control of controls) {
      panelOf(control)
        ?.querySelectorAll(".bar")
        .forEach((bar, at) => {
          bar.classList.toggle("chosen", at === control.selectedIndex);
        });
    }
    play.querySelector(".remark").textContent = remarks[said[view]];
    share.href = `#${section.dataset.name ?? section.id}?${new URLSearchParams(controls.map((each) => [each.name, each.value]))}`;
  }

  function chosen() {
    show();
    status.textContent = "";
    remember(share.href);
  }

  share.addEventListener("click", async (event) => {
    event.preventDefault();
    try {
      await navigator.clipboard.writeText(share.href);
      status.textContent = "The link is copied.";
    } catch {
      status.textContent = `Copy this link: ${share.href}`;
    }
  });

  for (const control of controls) {
    control.disabled = false;
    control.addEventListener("change", chosen);
    panelOf(control)
      ?.querySelectorAll(".bar")
      .forEach((bar, at) => {
        bar.addEventListener("click", () => {
          control.selectedIndex = at;
          chosen();
        });
      });
  }
  share.hidden = false;
  show();

  // What a link leaves out is as the section starts. So is what it gives wrongly, and the reader is told.
  return (choice) => {
    const wrong = [];
    for (const option of play.querySelectorAll("option")) option.selected = option.defaultSelected;
    for (const [name, wanted] of choice) {
      const options = [...(controls.find((each) => plain(each.name) === plain(name))?.options ?? [])];
      const option =
        options.find((each) => each.value === wanted) ?? options.find((each) => plain(each.value) === plain(wanted));
      if (option) option.selected = true;
      else wrong.push(`${name}=${wanted}`);
    }
    show();
    status.textContent = wrong.length
      ? `The link asks for ${wrong.join(" and ")}, which is not on offer here. These figures are for the choices shown above.`
      : "";
  };
}

// Marks this entry of the browser's history as one that the reader has been to.
function remember(address) {
  try {
    history.replaceState({ visited: true }, "", address);
  } catch {
    // A mail program's preview has no address to change.
  }
}

const choosers = new Map([...document.querySelectorAll(".play")].map((play) => [play.closest("section"), wire(play)]));

// An address such as #steal?decker=pro names a section and a choice in it.
function follow() {
  const [name, choice] = location.hash.slice(1).split(/\?(.*)/);
  const named = [.../** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("[data-name]"))].find(
    (each) => encodeURIComponent(each.dataset.name) === name.replaceAll("_", "-") || each.dataset.name === plain(name),
  );
  const target = named ?? document.getElementById(name);
  if (!target) return;
  target.closest("details")?.setAttribute("open", "");
  if (choice) choosers.get(target)?.(new URLSearchParams(choice));
  // On the way back, the browser knows better where the reader was.
  if (!history.state?.visited) target.scrollIntoView();
  remember(location.href);
}
addEventListener("hashchange", follow);
addEventListener("load", follow);
