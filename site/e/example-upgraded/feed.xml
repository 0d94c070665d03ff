<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
 <id>https://passport.github.io/passport/e/example-upgraded/feed.xml</id>
 <title>example-upgraded · Sample registry</title>
 <subtitle>A passport is evidence of what was observed at one time. It does not show that an engine or a service is safe, that its answers are right, or anything about investment quality or performance.</subtitle>
 <updated>2026-12-31T03:34:16.850Z</updated>
 <author>
  <name>Sample registry</name>
 </author>
 <link rel="self" href="https://passport.github.io/passport/e/example-upgraded/feed.xml"></link>
 <link rel="alternate" href="https://passport.github.io/passport/e/example-upgraded/"></link>
 <entry>
  <id>https://passport.github.io/passport/log/#d73adaae562ba185657a778a40966b0df9bb52dff4bd708aa3e528db0e3ed681</id>
  <title>example-upgraded: new manifest, declared version 2.0.0</title>
  <updated>2026-12-31T03:34:16.850Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-upgraded/"></link>
  <summary>Receipt d73adaae562b, dated 2026-12-31 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#449c72fd69c6ab6eefc03867e4b4fac7aa2904089debf653aa24a53be5dc3303</id>
  <title>example-upgraded: SCHEMA_VERIFIED on US (us-v0), declared version 1.0.0</title>
  <updated>2026-12-31T03:33:52.585Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-upgraded/"></link>
  <summary>Receipt 449c72fd69c6, dated 2026-12-31 by the registry&#39;s clock.</summary>
 </entry>
</feed>
