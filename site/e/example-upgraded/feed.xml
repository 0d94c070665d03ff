<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
 <id>https://passport.github.io/passport/e/example-upgraded/feed.xml</id>
 <title>example-upgraded · Sample registry</title>
 <subtitle>A passport is evidence of what was observed at one time. It does not show that an engine or a service is safe, that its answers are right, or anything about investment quality or performance.</subtitle>
 <updated>2026-12-26T09:07:24.615Z</updated>
 <author>
  <name>Sample registry</name>
 </author>
 <link rel="self" href="https://passport.github.io/passport/e/example-upgraded/feed.xml"></link>
 <link rel="alternate" href="https://passport.github.io/passport/e/example-upgraded/"></link>
 <entry>
  <id>https://passport.github.io/passport/log/#1b83f79e734f1dd58f9bdff7909cecc8f2050d0fd03a76f48bb84f70a63ec9ff</id>
  <title>example-upgraded: new manifest, declared version 2.0.0</title>
  <updated>2026-12-26T09:07:24.615Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-upgraded/"></link>
  <summary>Receipt 1b83f79e734f, dated 2026-12-26 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#cd08e4c9d35f6361c0f9385e31f8d3585ca5ca1c87f864799b90e694b0425d55</id>
  <title>example-upgraded: SCHEMA_VERIFIED on US (us-v0), declared version 1.0.0</title>
  <updated>2026-12-26T09:07:17.222Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-upgraded/"></link>
  <summary>Receipt cd08e4c9d35f, dated 2026-12-26 by the registry&#39;s clock.</summary>
 </entry>
</feed>
