"use strict";
// A window on a picture that pans and zooms. It is the point at its centre, and the pixels to a point.

class Viewport {
  static LEGIBLE = 0.75;
  static TITLES_LEGIBLE = 0.6;
  static MARGIN = 24;

  constructor(element, buttons) {
    this.element = element;
    addZoomControls(this, buttons, element);
    onDrag(element, (dx, dy) => this.pan(dx, dy));
    onKeys(element, {
      "Shift+ArrowLeft": () => this.pan(80, 0),
      "Shift+ArrowRight": () => this.pan(-80, 0),
      "Shift+ArrowUp": () => this.pan(0, 80),
      "Shift+ArrowDown": () => this.pan(0, -80),
    });
    element.addEventListener("wheel", (event) => {
      event.preventDefault();
      const { left, top, width, height } = element.getBoundingClientRect();
      this.zoom(Math.exp(-event.deltaY / 400), event.clientX - left - width / 2, event.clientY - top - height / 2);
    }, { passive: false });
    new ResizeObserver(() => element.clientWidth && !paper.printing && this.restore()).observe(element);
  }

  load(svg) {
    const [, , width, height] = svg.getAttribute("viewBox").split(" ").map(Number);
    Object.assign(this, { svg, width, height });
    fill(this.element, svg);
  }

  place(x, y, scale) {
    Object.assign(this, { x, y, scale: clamp(scale, 0.01, 8) });
    const [width, height] = [this.element.clientWidth / this.scale, this.element.clientHeight / this.scale];
    this.svg.setAttribute("viewBox", `${x - width / 2} ${y - height / 2} ${width} ${height}`);
  }

  get text() {
    return `${Math.round(this.x)},${Math.round(this.y)},${Number(this.scale.toPrecision(3))}`;
  }

  move(x, y, scale) {
    this.place(x, y, scale);
    address.note({ zoom: this.text });
  }

  get whole() {
    const { clientWidth, clientHeight } = this.element;
    return [this.width / 2, this.height / 2, Math.min(1.3, clientWidth / this.width, clientHeight / this.height)];
  }

  fit() {
    this.move(...this.whole);
  }

  pan(dx, dy) {
    this.move(this.x - dx / this.scale, this.y - dy / this.scale, this.scale);
  }

  // Keeps still the point that lies (dx, dy) pixels from the centre.
  zoom(factor, dx = 0, dy = 0) {
    const shift = 1 / this.scale - 1 / clamp(this.scale * factor, 0.01, 8);
    this.move(this.x + dx * shift, this.y + dy * shift, this.scale * factor);
  }

  // The centre and the size, in points, of the box around some elements.
  boxOf(elements) {
    const view = this.element.getBoundingClientRect();
    const boxes = elements.map((element) => element.getBoundingClientRect());
    const [left, top] = ["left", "top"].map((edge) => Math.min(...boxes.map((box) => box[edge])));
    const [right, bottom] = ["right", "bottom"].map((edge) => Math.max(...boxes.map((box) => box[edge])));
    return {
      x: this.x + (left + right - view.left - view.right) / 2 / this.scale,
      y: this.y + (top + bottom - view.top - view.bottom) / 2 / this.scale,
      width: (right - left) / this.scale,
      height: (bottom - top) / this.scale,
    };
  }

  // The view nearest to the given one that has the whole box in it.
  around(box, x, y, scale) {
    const slack = (pixels, points) => Math.max(0, (pixels / 2 - Viewport.MARGIN) / scale - points / 2);
    const [across, down] = [slack(this.element.clientWidth, box.width), slack(this.element.clientHeight, box.height)];
    return [clamp(x, box.x - across, box.x + across), clamp(y, box.y - down, box.y + down), scale];
  }

  follow(element) {
    this.move(...this.around(this.boxOf([element]), this.x, this.y, Math.max(this.scale, Viewport.LEGIBLE)));
  }

  // Shows what the address says. Failing that, all of the picture if its scale is then at `least`
  // this; else as many of the `wanted` elements as can be read, the first among them.
  restore(wanted = this.wanted, least = this.least) {
    Object.assign(this, { wanted, least });
    const given = address.numbers("zoom", 3);
    this.place(...(given ?? this.whole));
    if (paper.printing) this.svg.setAttribute("viewBox", `0 0 ${this.width} ${this.height}`);
    if (paper.printing || given || !wanted.length || this.scale >= least) return;
    const all = this.boxOf(wanted);
    const room = (pixels, points) => (pixels - 2 * Viewport.MARGIN) / points;
    const scale = clamp(Math.min(room(this.element.clientWidth, all.width), room(this.element.clientHeight, all.height)), Viewport.LEGIBLE, 1);
    const [x, y] = this.around(this.boxOf([wanted[0]]), all.x, all.y, scale);
    // No blank space on one side while some of the picture is cut off on the other.
    const within = (at, pixels, points) => (pixels / scale < points ? clamp(at, pixels / scale / 2, points - pixels / scale / 2) : points / 2);
    this.place(within(x, this.element.clientWidth, this.width), within(y, this.element.clientHeight, this.height), scale);
  }
}
