// Drawing with WebGL2, as render/page.py directs: the shaders of render/shaders, on the textures of render/textures.py.
// The page sets `heap`, a function that returns Python's memory.

const SIDE = 2048, PICTURE_UNIT = 2;

export class WebGl {
  shaded = true;

  static open(canvas) {
    const gl = canvas.getContext("webgl2", { alpha: false, antialias: false, depth: false });
    return gl && new WebGl(gl);
  }

  constructor(gl) {
    this.gl = gl;
    // While the context is lost, WebGL ignores every call.
    gl.canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
    gl.canvas.addEventListener("webglcontextrestored", () => this.onRestored?.());
  }

  start(columns, ...presentSources) {
    const { gl } = this, types = { int32: gl.INT, float32: gl.FLOAT, uint8: gl.UNSIGNED_BYTE, bool: gl.UNSIGNED_BYTE };
    gl.disable(gl.DITHER);
    gl.enable(gl.BLEND);
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
    // Direct3D and Metal take flat values from a triangle's first vertex, and emulate the last one slowly.
    const provoking = gl.getExtension("WEBGL_provoking_vertex");
    provoking?.provokingVertexWEBGL(provoking.FIRST_VERTEX_CONVENTION_WEBGL);
    this.columns = JSON.parse(columns).map(({ name, type, width }) => {
      const bytes = types[type] === gl.UNSIGNED_BYTE ? width : 4 * width;
      return { name, width, bytes, type: types[type], buffer: gl.createBuffer(), room: 0 };
    });
    this.presenter = this.#variant(presentSources, "size_and_sharpness", { picture: PICTURE_UNIT });
    this.variants = new Map();
    this.atlases = new Map();
    this.room = [0, 0];
    this.target = gl.createFramebuffer();
    this.picture = gl.createTexture();
    this.depth = gl.createRenderbuffer();
    this.key = this.filter = null;
  }

  compile(variant, ...sources) {
    this.variants.set(variant, this.#variant(sources, "steps", { frames: 1 }));
  }

  // A program, its one uniform that changes, and a vertex array of the columns that it reads.
  #variant(sources, uniformName, units) {
    const { gl } = this, program = gl.createProgram(), array = gl.createVertexArray();
    for (const [index, type] of [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER].entries()) {
      const shader = gl.createShader(type);
      if (gl.isContextLost()) return { program: null, array: null, uniform: null };
      gl.shaderSource(shader, sources[index]);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
    }
    gl.linkProgram(program);
    if (!gl.getProgramParameter(program, gl.LINK_STATUS) && !gl.isContextLost()) {
      throw new Error(`WebGL2 could not build the shader: ${gl.getProgramInfoLog(program)}`);
    }
    gl.useProgram(program);
    for (const [name, unit] of Object.entries(units)) gl.uniform1i(gl.getUniformLocation(program, name), unit);
    gl.bindVertexArray(array);
    for (const column of this.columns) this.#feed(gl.getAttribLocation(program, column.name), column);
    return { program, array, uniform: gl.getUniformLocation(program, uniformName) };
  }

  #feed(first, { width, bytes, type, buffer }) {
    if (first < 0) return;
    const { gl } = this, parts = width > 4 ? width / 2 : 1; // A matrix takes a location for each pair of numbers.
    gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
    for (let part = 0; part < parts; part++) {
      if (type === gl.INT) gl.vertexAttribIPointer(first, width, type, 0, 0);
      else gl.vertexAttribPointer(first + part, width / parts, type, true, bytes, (part * bytes) / parts);
      gl.vertexAttribDivisor(first + part, 1);
      gl.enableVertexAttribArray(first + part);
    }
  }

  allocate(key, unit, height, layers) {
    const { gl } = this, textures = this.atlases.get(key) ?? [null, null];
    gl.deleteTexture(textures[unit]);
    textures[unit] = gl.createTexture();
    this.atlases.set(key, textures);
    this.key = null;
    this.#bind(key);
    gl.activeTexture(gl.TEXTURE0 + unit);
    gl.texStorage3D(gl.TEXTURE_2D_ARRAY, 1, unit ? gl.RGBA32I : gl.RGBA8, SIDE, height, layers);
    this.#setFilter(gl.TEXTURE_2D_ARRAY, gl.NEAREST);
    if (gl.getError() === gl.OUT_OF_MEMORY) throw new Error("The graphics card has no memory for this much art.");
  }

  write(key, unit, layer, top, width, height, address) {
    const { gl } = this;
    const [format, type, Type] = unit ? [gl.RGBA_INTEGER, gl.INT, Int32Array] : [gl.RGBA, gl.UNSIGNED_BYTE, Uint8Array];
    const data = new Type(this.heap(), address, 4 * width * height);
    this.#bind(key);
    gl.activeTexture(gl.TEXTURE0 + unit);
    gl.texSubImage3D(gl.TEXTURE_2D_ARRAY, 0, 0, top, layer, width, height, 1, format, type, data);
  }

  free(key) {
    for (const texture of this.atlases.get(key) ?? []) this.gl.deleteTexture(texture);
    this.atlases.delete(key);
  }

  #bind(key) {
    if (key === this.key) return;
    this.key = key;
    for (const [unit, texture] of this.atlases.get(key).entries()) {
      this.gl.activeTexture(this.gl.TEXTURE0 + unit);
      this.gl.bindTexture(this.gl.TEXTURE_2D_ARRAY, texture);
    }
  }

  #setFilter(kind, filter) {
    this.gl.texParameteri(kind, this.gl.TEXTURE_MIN_FILTER, filter);
    this.gl.texParameteri(kind, this.gl.TEXTURE_MAG_FILTER, filter);
  }

  // Starts one layer's picture, in a corner of the target.
  begin(layer, key, width, height, smooth, red, green, blue, alpha) {
    const { gl } = this, gain = alpha / 255 / 255;
    this.list = { layer, width, height, smooth };
    this.#bind(key);
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.target);
    if (width > this.room[0] || height > this.room[1]) this.#grow(width, height);
    gl.viewport(0, 0, width, height);
    gl.clearColor(red * gain, green * gain, blue * gain, alpha / 255);
    gl.clear(gl.COLOR_BUFFER_BIT);
  }

  #grow(width, height) {
    const { gl } = this;
    const limit = Math.min(gl.getParameter(gl.MAX_RENDERBUFFER_SIZE), gl.getParameter(gl.MAX_TEXTURE_SIZE));
    if (Math.max(width, height) > limit && !gl.isContextLost()) {
      throw new Error(`The stage is ${width}x${height} px, and this card draws at most ${limit} a side.`);
    }
    this.room = [Math.max(width, this.room[0]), Math.max(height, this.room[1])];
    gl.activeTexture(gl.TEXTURE0 + PICTURE_UNIT);
    gl.bindTexture(gl.TEXTURE_2D, this.picture);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, ...this.room, 0, gl.RGBA, gl.UNSIGNED_BYTE, null);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, this.picture, 0);
    gl.bindRenderbuffer(gl.RENDERBUFFER, this.depth);
    gl.renderbufferStorage(gl.RENDERBUFFER, gl.DEPTH_COMPONENT16, ...this.room);
  }

  batch(variant, frontFirst, rows, ...addresses) {
    const { gl, list } = this, { program, array, uniform } = this.variants.get(variant), heap = this.heap();
    for (let index = 0; index < addresses.length; index++) {
      const column = this.columns[index];
      if (addresses[index]) this.#upload(column, new Uint8Array(heap, addresses[index], rows * column.bytes));
    }
    gl.useProgram(program);
    gl.bindVertexArray(array);
    gl.uniform3f(uniform, 2 / list.width, 2 / list.height, 0.9 / rows);
    if (frontFirst) this.#testDepth(true);
    gl.drawArraysInstanced(gl.TRIANGLE_STRIP, 0, 4, rows);
    if (frontFirst) this.#testDepth(false);
  }

  // The depth buffer is attached only while it is used, since a phone's card would load and store it for each draw.
  #testDepth(on) {
    const { gl } = this;
    gl.framebufferRenderbuffer(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.RENDERBUFFER, on ? this.depth : null);
    gl.enable(on ? gl.DEPTH_TEST : gl.BLEND);
    gl.disable(on ? gl.BLEND : gl.DEPTH_TEST);
    if (on) gl.clear(gl.DEPTH_BUFFER_BIT);
  }

  #upload(column, bytes) {
    const { gl } = this;
    gl.bindBuffer(gl.ARRAY_BUFFER, column.buffer);
    if (bytes.length > column.room) {
      column.room = 2 * bytes.length;
      gl.bufferData(gl.ARRAY_BUFFER, column.room, gl.STREAM_DRAW);
    }
    gl.bufferSubData(gl.ARRAY_BUFFER, 0, bytes);
  }

  // Lays the picture over a rectangle of the canvas, whose rows count from the bottom.
  present(left, top, width, height) {
    const { gl, list, presenter } = this, across = width / list.width, down = height / list.height;
    const sharpX = list.smooth ? 1 : Math.max(across, 1), sharpY = list.smooth ? 1 : Math.max(down, 1);
    const exact = across === Math.floor(sharpX) && down === Math.floor(sharpY), filter = exact ? gl.NEAREST : gl.LINEAR;
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    if (!list.layer) {
      gl.clearColor(0, 0, 0, 1);
      gl.clear(gl.COLOR_BUFFER_BIT);
    }
    if (filter !== this.filter) {
      gl.activeTexture(gl.TEXTURE0 + PICTURE_UNIT);
      this.#setFilter(gl.TEXTURE_2D, (this.filter = filter));
    }
    gl.viewport(left, gl.canvas.height - top - height, width, height);
    gl.useProgram(presenter.program);
    gl.bindVertexArray(presenter.array);
    gl.uniform4f(presenter.uniform, list.width, list.height, sharpX, sharpY);
    gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
  }
}
