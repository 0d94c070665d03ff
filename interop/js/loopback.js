// Preloaded into a server that would listen on every interface, on a fixed port. It
// gets a free port on loopback instead, and its first line of output is its URL.
import net from "node:net";

const listen = net.Server.prototype.listen;

// The server's own messages must not come before the URL.
console.log = console.error;

Object.assign(net.Server.prototype, {
  /** @this {net.Server} */
  listen() {
    this.once("listening", () => {
      const { port } = /** @type {net.AddressInfo} */ (this.address());
      process.stdout.write(`http://127.0.0.1:${port}\n`);
    });
    return Reflect.apply(listen, this, [0, "127.0.0.1"]);
  },
});
