<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
 <id>https://passport.github.io/passport/e/example-revoked/feed.xml</id>
 <title>example-revoked · Sample registry</title>
 <subtitle>A passport is evidence of what was observed at one time. It does not show that an engine or a service is safe, that its answers are right, or anything about investment quality or performance.</subtitle>
 <updated>2026-12-31T03:34:17.092Z</updated>
 <author>
  <name>Sample registry</name>
 </author>
 <link rel="self" href="https://passport.github.io/passport/e/example-revoked/feed.xml"></link>
 <link rel="alternate" href="https://passport.github.io/passport/e/example-revoked/"></link>
 <entry>
  <id>https://passport.github.io/passport/log/#e7ffee946739eed677817ccebd5d2fb6d3e695e58343cb1ff142da6eb251de88</id>
  <title>example-revoked: REVOKED: The exam reached a test deployment.</title>
  <updated>2026-12-31T03:34:17.092Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-revoked/"></link>
  <summary>Receipt e7ffee946739, dated 2026-12-31 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#7453cc1cc89d91f3ed045bc64366bb7fb6dc0ca03742eaecc75c1dcca0c953e4</id>
  <title>example-revoked: SCHEMA_VERIFIED on US (us-v0), declared version 1.0.0</title>
  <updated>2026-12-31T03:33:54.175Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-revoked/"></link>
  <summary>Receipt 7453cc1cc89d, dated 2026-12-31 by the registry&#39;s clock.</summary>
 </entry>
</feed>
