<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
 <id>https://passport.github.io/passport/e/example-private/feed.xml</id>
 <title>example-private · Sample registry</title>
 <subtitle>A passport is evidence of what was observed at one time. It does not show that an engine or a service is safe, that its answers are right, or anything about investment quality or performance.</subtitle>
 <updated>2026-12-31T03:33:57.918Z</updated>
 <author>
  <name>Sample registry</name>
 </author>
 <link rel="self" href="https://passport.github.io/passport/e/example-private/feed.xml"></link>
 <link rel="alternate" href="https://passport.github.io/passport/e/example-private/"></link>
 <entry>
  <id>https://passport.github.io/passport/log/#c4bc0d81cefcd31fd96cb92eed8c7037a004e730c554a31b493c235f6d2d4f96</id>
  <title>example-private: asks for authentication; first observation</title>
  <updated>2026-12-31T03:33:57.918Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-private/"></link>
  <summary>Receipt c4bc0d81cefc, dated 2026-12-31 by the registry&#39;s clock.</summary>
 </entry>
</feed>
