<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
 <id>https://passport.github.io/passport/e/example-offline/feed.xml</id>
 <title>example-offline · Sample registry</title>
 <subtitle>A passport is evidence of what was observed at one time. It does not show that an engine or a service is safe, that its answers are right, or anything about investment quality or performance.</subtitle>
 <updated>2026-12-31T03:33:59.551Z</updated>
 <author>
  <name>Sample registry</name>
 </author>
 <link rel="self" href="https://passport.github.io/passport/e/example-offline/feed.xml"></link>
 <link rel="alternate" href="https://passport.github.io/passport/e/example-offline/"></link>
 <entry>
  <id>https://passport.github.io/passport/log/#dfe7ed90ecc9b026c09fcf73a1c9e841ee5209abbb4fad40249504cecf510d21</id>
  <title>example-offline: could not be reached</title>
  <updated>2026-12-31T03:33:59.551Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-offline/changes/2026-12-31-dfe7ed90ecc9b026.html"></link>
  <summary>Receipt dfe7ed90ecc9, dated 2026-12-31 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#f80bf379e632114cad27fd9fce0e23d3388dbda6fdcf3835e7237736ec1cf4f2</id>
  <title>example-offline: fully read; first observation</title>
  <updated>2026-12-31T03:33:55.979Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-offline/"></link>
  <summary>Receipt f80bf379e632, dated 2026-12-31 by the registry&#39;s clock.</summary>
 </entry>
</feed>
