// The board on a canvas. Cells are painted one pixel each into an image that is then scaled, so a frame costs the
// same at any zoom.
class Board {
  static COLOURS = { floor: [255, 255, 255], wall: [52, 60, 76], gap: [246, 247, 249], path: "#d92d20" };
  static CHEAP_TO_DEAR = [[255, 240, 170], [140, 215, 170], [95, 170, 220], [150, 130, 220]];
  static SMALLEST_LETTERED_CELL = 11;

  // `layout.ranks` has, for each cell, the place of its least cost among the `levels`, or one of the codes below.
  constructor(canvas, layout, levels, onPoint) {
    Object.assign(this, layout, { canvas, levels, frame: null });
    this.image = Object.assign(document.createElement("canvas"), { width: this.cols, height: this.rows });
    this.pixels = new ImageData(this.cols, this.rows);
    this.shades = Array.from({ length: 256 }, (_, i) => Board.pixel(Board.shade(i / 255)));
    new ResizeObserver(() => this.fit()).observe(canvas);
    canvas.ondblclick = () => this.fit();
    canvas.onwheel = (event) => this.zoom(event);
    canvas.onpointermove = (event) => {
      if (event.buttons === 1) this.look(this.left + event.movementX, this.top + event.movementY, this.size);
      onPoint(this.describe(event.offsetX, event.offsetY));
    };
  }

  static UNREACHED = -1;
  static WALL = -2;
  static GAP = -3;

  static shade(fraction) {
    const stops = Board.CHEAP_TO_DEAR;
    const place = fraction * (stops.length - 1);
    const i = Math.min(Math.floor(place), stops.length - 2);
    return stops[i].map((part, channel) => part + (stops[i + 1][channel] - part) * (place - i));
  }

  static pixel(colour) {
    return new Uint32Array(Uint8ClampedArray.of(...colour, 255).buffer)[0];
  }

  fit() {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    Object.assign(this.canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
    this.fitted = Math.min(width / this.cols, height / this.rows, 72);
    this.look((width - this.fitted * this.cols) / 2, (height - this.fitted * this.rows) / 2, this.fitted);
  }

  zoom(event) {
    event.preventDefault();
    const size = Math.min(Math.max(this.size * Math.exp(-event.deltaY / 400), this.fitted), 96);
    const keep = (pointer, edge) => pointer - ((pointer - edge) * size) / this.size;
    this.look(keep(event.offsetX, this.left), keep(event.offsetY, this.top), size);
  }

  look(left, top, size) {
    Object.assign(this, { left, top, size });
    this.draw();
  }

  describe(x, y) {
    const [row, col] = [Math.floor((y - this.top) / this.size), Math.floor((x - this.left) / this.size)];
    const rank = col >= 0 && col < this.cols ? this.ranks[row * this.cols + col] : undefined;
    if (rank === undefined || rank === Board.GAP) return "";
    const stride = this.levelRows + 1;
    const position = this.levelRows ? [Math.floor(row / stride), row % stride, col] : [row, col];
    return `(${position.join(", ")})` + (rank >= 0 ? `: least cost ${this.levels[rank].cost}` : "");
  }

  // A frame has `level`, the dearest one to shade; `trail`, the cells so far; and `pieces` and `marks`, cells too.
  show(frame) {
    if (frame.level !== this.frame?.level) this.paint(frame.level);
    this.frame = frame;
    this.draw();
  }

  paint(level) {
    const [floor, wall, gap] = ["floor", "wall", "gap"].map((name) => Board.pixel(Board.COLOURS[name]));
    const scale = 255 / Math.max(this.levels.length - 1, 1);
    const pixels = new Uint32Array(this.pixels.data.buffer);
    for (let cell = 0; cell < pixels.length; cell++) {
      const rank = this.ranks[cell];
      if (rank >= 0 && rank <= level) pixels[cell] = this.shades[Math.round(rank * scale)];
      else pixels[cell] = rank === Board.WALL ? wall : rank === Board.GAP ? gap : floor;
    }
    this.image.getContext("2d").putImageData(this.pixels, 0, 0);
  }

  centre(cell) {
    return [this.left + ((cell % this.cols) + 0.5) * this.size, this.top + (Math.floor(cell / this.cols) + 0.5) * this.size];
  }

  draw() {
    if (!this.frame || !this.size) return;
    const pen = this.canvas.getContext("2d");
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    pen.clearRect(0, 0, this.canvas.clientWidth, this.canvas.clientHeight);
    pen.imageSmoothingEnabled = this.size < 2;
    pen.drawImage(this.image, this.left, this.top, this.cols * this.size, this.rows * this.size);

    pen.fillStyle = "#1c233055";
    for (const [x, y] of this.frame.marks.map((cell) => this.centre(cell))) {
      pen.fillRect(x - this.size * 0.4, y - this.size * 0.4, this.size * 0.8, this.size * 0.8);
    }
    Object.assign(pen, { strokeStyle: Board.COLOURS.path, fillStyle: Board.COLOURS.path, lineJoin: "round" });
    pen.lineWidth = Math.max(this.size / 10, 1.5);
    pen.beginPath();
    for (const cell of this.frame.trail) pen.lineTo(...this.centre(cell));
    pen.stroke();
    if (this.size >= Board.SMALLEST_LETTERED_CELL) this.letter(pen);
    pen.fillStyle = Board.COLOURS.path + "cc";
    for (const cell of this.frame.pieces) {
      pen.beginPath();
      pen.arc(...this.centre(cell), Math.max(this.size * 0.3, 5), 0, 2 * Math.PI);
      pen.fill();
    }
  }

  // Writes the contents of the cells that are in view.
  letter(pen) {
    const first = (edge) => Math.max(Math.floor(-edge / this.size), 0);
    const end = (edge, length, count) => Math.min(Math.ceil((length - edge) / this.size), count);
    Object.assign(pen, { font: `${this.size * 0.55}px monospace`, textAlign: "center", textBaseline: "middle" });
    for (let row = first(this.top); row < end(this.top, this.canvas.clientHeight, this.rows); row++) {
      for (let col = first(this.left); col < end(this.left, this.canvas.clientWidth, this.cols); col++) {
        const cell = row * this.cols + col;
        pen.fillStyle = this.ranks[cell] === Board.WALL ? "#6b7588" : "#1c2330";
        pen.fillText(this.texts[this.cells[cell]], ...this.centre(cell), this.size * 0.9);
      }
    }
  }
}
