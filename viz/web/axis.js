"use strict";
// A canvas with one axis that pans and zooms, for the timeline and the address map.

class Axis {
  static HEIGHT = 26;
  static MARGIN = 20;

  // `gutter` pixels on the left are for names. `ticks` has step(least) and label(value, step).
  constructor(element, buttons, gutter, ticks, draw) {
    Object.assign(this, { element, ticks, draw, fullGutter: gutter, length: 1, start: 0, span: 1 });
    this.canvas = element.querySelector("canvas");
    this.pen = this.canvas.getContext("2d");
    addZoomControls(this, buttons, element);
    onDrag(element, (dx, dy) => {
      element.scrollTop -= dy;
      this.pan(dx);
    });
    onKeys(element, { ArrowLeft: () => this.pan(80), ArrowRight: () => this.pan(-80) });
    // The plain wheel scrolls, where there is anything to scroll.
    element.addEventListener("wheel", (event) => {
      if (!event.ctrlKey && element.scrollHeight > element.clientHeight) return;
      event.preventDefault();
      this.zoom(Math.exp(-event.deltaY / 300), this.valueAt(event.offsetX));
    }, { passive: false });
    new ResizeObserver(() => this.paint()).observe(element);
    document.addEventListener("theme", () => this.paint());
  }

  get gutter() {
    return Math.min(this.fullGutter, this.element.clientWidth / 3);
  }

  get pixels() {
    return this.element.clientWidth - this.gutter - Axis.MARGIN;
  }

  x(value) {
    return this.gutter + ((value - this.start) / this.span) * this.pixels;
  }

  valueAt(x) {
    return this.start + ((x - this.gutter) / this.pixels) * this.span;
  }

  show(start, span) {
    this.span = span;
    this.start = clamp(start, 0, this.length - span);
    this.paint();
  }

  fit() {
    this.show(0, this.length);
  }

  pan(dx) {
    this.show(this.start - (dx / this.pixels) * this.span, this.span);
  }

  zoom(factor, around = this.start + this.span / 2) {
    const span = clamp(this.span / factor, Math.min(32, this.length), this.length);
    this.show(around - ((around - this.start) * span) / this.span, span);
  }

  colour(name) {
    this.colours[name] ??= getComputedStyle(this.element).getPropertyValue(`--${name}`);
    return this.colours[name];
  }

  paint() {
    const { clientWidth: width, clientHeight: height } = this.element;
    if (!width) return;
    this.canvas.width = width * devicePixelRatio;
    this.canvas.height = height * devicePixelRatio;
    Object.assign(this.canvas.style, { width: `${width}px`, height: `${height}px` });
    Object.assign(this, { width, height, colours: {}, left: this.gutter, right: width - Axis.MARGIN });
    this.pen.scale(devicePixelRatio, devicePixelRatio);
    this.pen.textBaseline = "middle";
    this.family = getComputedStyle(this.element).fontFamily;
    this.draw();
  }

  // The visible part of a range as [x, width], at least `least` wide; null if there is none.
  extent(from, to, least = 1) {
    const scale = (this.right - this.left) / this.span;
    const left = Math.max(this.left + (from - this.start) * scale, this.left);
    const right = Math.min(this.left + (to - this.start) * scale, this.right);
    return right < left ? null : [left, Math.max(right - left, least)];
  }

  bar(from, to, y, height, paint, least = 1) {
    const extent = this.extent(from, to, least);
    if (!extent) return null;
    this.pen.fillStyle = typeof paint === "string" ? this.colour(paint) : paint;
    this.pen.fillRect(extent[0], y, extent[1], height);
    return extent;
  }

  // A text that is too long loses its start, since names differ at their ends.
  text(text, x, y, room, colour, weight = 400) {
    this.pen.font = `${weight} 12px ${this.family}`;
    this.pen.fillStyle = colour.startsWith("#") ? colour : this.colour(colour);
    let shown = text;
    for (let keep = Math.min(text.length, room / 4); keep > 1 && this.pen.measureText(shown).width > room; keep--) {
      shown = `…${text.slice(-Math.floor(keep))}`;
    }
    this.pen.fillText(shown, x, y);
  }

  eachTick(visit) {
    const step = this.ticks.step((this.span * 100) / this.pixels);
    for (let count = Math.ceil(this.start / step); count * step <= this.start + this.span; count++) {
      visit(count * step, step);
    }
  }

  grid() {
    this.eachTick((value) => this.bar(value, value, 0, this.height, "rule"));
  }

  ruler() {
    this.pen.fillStyle = this.colour("paper");
    this.pen.fillRect(0, 0, this.width, Axis.HEIGHT);
    this.eachTick((value, step) => {
      this.bar(value, value, 6, Axis.HEIGHT - 6, "rule");
      if (this.x(value) < this.width - 60) this.text(this.ticks.label(value, step), this.x(value) + 5, 14, 95, "muted");
    });
  }
}
