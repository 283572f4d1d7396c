// Drawing with WebGL2, as render/page.py directs: the shaders of render/shaders, on the textures of render/textures.py.
// The page sets `heap`, a function that returns Python's memory.

const SIDE = 2048, UNITS = { texels: 0, frames: 1, offscreen: 2, values: 3, picture: 4 };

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
    const { gl } = this, types = { int32: gl.INT, float32: gl.FLOAT, uint8: gl.UNSIGNED_BYTE };
    gl.disable(gl.DITHER);
    gl.enable(gl.BLEND);
    // Direct3D and Metal take flat values from a triangle's first vertex, and emulate the last one slowly.
    const provoking = gl.getExtension("WEBGL_provoking_vertex");
    provoking?.provokingVertexWEBGL(provoking.FIRST_VERTEX_CONVENTION_WEBGL);
    this.columns = JSON.parse(columns).map(({ name, type, width }) => {
      const bytes = types[type] === gl.UNSIGNED_BYTE ? width : 4 * width;
      return { name, width, bytes, type: types[type], buffer: gl.createBuffer(), room: 0 };
    });
    this.presenter = this.#program(presentSources, ["size_and_sharpness"]);
    this.programs = [];
    this.atlases = new Map();
    this.picture = this.#target(UNITS.picture);
    this.work = this.#target(UNITS.offscreen);
    this.#texture(UNITS.values);
    this.key = this.filter = null;
  }

  // Returns the program's number.
  compile(...sources) {
    return this.programs.push(this.#program(sources, ["steps", "corners"])) - 1;
  }

  // A program, its uniforms that change, and a vertex array of the columns that it reads.
  #program(sources, uniformNames) {
    const { gl } = this, program = gl.createProgram(), array = gl.createVertexArray();
    for (const [index, type] of [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER].entries()) {
      const shader = gl.createShader(type);
      if (gl.isContextLost()) return { program: null, array: null, uniforms: [null, null] };
      gl.shaderSource(shader, sources[index]);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
    }
    gl.linkProgram(program);
    if (!gl.getProgramParameter(program, gl.LINK_STATUS) && !gl.isContextLost()) {
      throw new Error(`WebGL2 could not build the shader: ${gl.getProgramInfoLog(program)}`);
    }
    gl.useProgram(program);
    for (const [name, unit] of Object.entries(UNITS)) gl.uniform1i(gl.getUniformLocation(program, name), unit);
    gl.bindVertexArray(array);
    for (const column of this.columns) this.#feed(gl.getAttribLocation(program, column.name), column);
    return { program, array, uniforms: uniformNames.map((name) => gl.getUniformLocation(program, name)) };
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

  // Starts one layer's picture, in a corner of the target. The methods after it are the commands of commands.py.
  begin(layer, width, height, smooth, opaque, workWidth, workHeight) {
    const { gl } = this;
    this.list = { layer, width, height, smooth };
    if (this.#grow(this.picture, width, height, "The stage is")) {
      gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, this.picture.texture, 0);
      gl.renderbufferStorage(gl.RENDERBUFFER, gl.DEPTH_COMPONENT16, ...this.picture.room);
    }
    if (this.#grow(this.work, workWidth, workHeight, "The stage's views, lights and effects need")) {
      gl.renderbufferStorage(gl.RENDERBUFFER, gl.RGBA8, ...this.work.room);
      gl.framebufferRenderbuffer(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.RENDERBUFFER, this.work.buffer);
    }
    gl.enable(gl.SCISSOR_TEST);
  }

  // The picture is a texture with a depth buffer. The work target is a buffer, with the texture that it is kept in.
  #target(unit) {
    const { gl } = this, texture = this.#texture(unit);
    return { unit, texture, room: [0, 0], frame: gl.createFramebuffer(), buffer: gl.createRenderbuffer() };
  }

  #texture(unit) {
    const { gl } = this, texture = gl.createTexture();
    gl.activeTexture(gl.TEXTURE0 + unit);
    gl.bindTexture(gl.TEXTURE_2D, texture);
    this.#setFilter(gl.TEXTURE_2D, gl.NEAREST);
    return texture;
  }

  // If the target must grow, its texture does, and its framebuffer and renderbuffer are bound.
  #grow(target, width, height, subject) {
    const { gl } = this;
    if (width <= target.room[0] && height <= target.room[1]) return false;
    const limit = Math.min(gl.getParameter(gl.MAX_RENDERBUFFER_SIZE), gl.getParameter(gl.MAX_TEXTURE_SIZE));
    if (Math.max(width, height) > limit && !gl.isContextLost()) {
      throw new Error(`${subject} ${width}x${height} px, and this card draws at most ${limit} a side.`);
    }
    target.room = [Math.max(width, target.room[0]), Math.max(height, target.room[1])];
    gl.activeTexture(gl.TEXTURE0 + target.unit);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, ...target.room, 0, gl.RGBA, gl.UNSIGNED_BYTE, null);
    gl.bindFramebuffer(gl.FRAMEBUFFER, target.frame);
    gl.bindRenderbuffer(gl.RENDERBUFFER, target.buffer);
    return true;
  }

  aim(key, offscreen, left, top, width, height, lightLeft, lightTop, ...clear) {
    const { gl } = this;
    this.aimed = { width, height, corners: [left, top, lightLeft, lightTop] };
    this.#bind(key);
    gl.bindFramebuffer(gl.FRAMEBUFFER, (offscreen ? this.work : this.picture).frame);
    gl.viewport(left, top, width, height);
    gl.scissor(left, top, width, height);
    if (!clear.length) return;
    gl.clearColor(...clear);
    gl.clear(gl.COLOR_BUFFER_BIT);
  }

  batch(program, frontFirst, ownFactor, underFactor, rows, ...addresses) {
    const heap = this.heap();
    for (let index = 0; index < addresses.length; index++) {
      const column = this.columns[index];
      if (addresses[index]) this.#upload(column, new Uint8Array(heap, addresses[index], rows * column.bytes));
    }
    if (frontFirst) this.#testDepth(true);
    this.#draw(program, ownFactor, underFactor, rows);
    if (frontFirst) this.#testDepth(false);
  }

  quads(program, added, rows, width, address) {
    const { gl } = this, values = new Float32Array(this.heap(), address, rows * width);
    gl.activeTexture(gl.TEXTURE0 + UNITS.values);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.R32F, width, rows, 0, gl.RED, gl.FLOAT, values);
    this.#draw(program, gl.ONE, added ? gl.ONE : gl.ZERO, rows);
  }

  keep(left, top, width, height) {
    const { gl } = this;
    gl.activeTexture(gl.TEXTURE0 + UNITS.offscreen);
    gl.copyTexSubImage2D(gl.TEXTURE_2D, 0, left, top, left, top, width, height);
  }

  #draw(number, ownFactor, underFactor, rows) {
    const { gl, aimed } = this, { program, array, uniforms } = this.programs[number];
    gl.useProgram(program);
    gl.bindVertexArray(array);
    gl.blendFunc(ownFactor, underFactor);
    gl.uniform3f(uniforms[0], 2 / aimed.width, 2 / aimed.height, 0.9 / rows);
    gl.uniform4fv(uniforms[1], aimed.corners);
    gl.drawArraysInstanced(gl.TRIANGLE_STRIP, 0, 4, rows);
  }

  // The depth buffer is attached only while it is used, since a phone's card would load and store it for each draw.
  #testDepth(on) {
    const { gl } = this;
    gl.framebufferRenderbuffer(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.RENDERBUFFER, on ? this.picture.buffer : null);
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
    gl.disable(gl.SCISSOR_TEST);
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
    if (!list.layer) {
      gl.clearColor(0, 0, 0, 1);
      gl.clear(gl.COLOR_BUFFER_BIT);
    }
    if (filter !== this.filter) {
      gl.activeTexture(gl.TEXTURE0 + UNITS.picture);
      this.#setFilter(gl.TEXTURE_2D, (this.filter = filter));
    }
    gl.viewport(left, gl.canvas.height - top - height, width, height);
    gl.useProgram(presenter.program);
    gl.bindVertexArray(presenter.array);
    gl.uniform4f(presenter.uniforms[0], list.width, list.height, sharpX, sharpY);
    gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
  }
}
